import {Injectable,Inject} from '@nestjs/common'
interface User{id:number,name?:string}
enum Role{Admin='admin',Guest='guest'}
@Injectable()
export class Users{constructor(@Inject('DB') private readonly db:Database,private readonly log:Logger){}
async find(id:number):Promise<User|undefined>{return (await this.db.all<User>('users')).find(u=>u.id===id) as User}}
